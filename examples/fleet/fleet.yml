# Defaults for every repository. docs/operations.md lists all the keys.
cron: '17 1 * * *'
timezone: UTC
spreadMinutes: 240

# Add every repository on which the GitHub App is installed, apart from these.
discover: true
exclude: [acme/sandbox-*]

repositories:
  - acme/shop
  - repo: acme/billing
    cron: '30 2 * * 1-5'
    timezone: Europe/Berlin
    timeoutMinutes: 120
  - repo: acme/legacy
    publish: false
    triageCron: 'off'
