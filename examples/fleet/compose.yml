# An example that has never been run. Beside this file, put:
#   .env     with GITHUB_APP_ID and REDIS_PASSWORD
#   app.pem  the App's private key, owned by root with mode 600, so that jobs cannot read it
# Then: docker compose up --build --detach

x-entropy: &entropy
  build:
    context: ../..
    dockerfile: examples/fleet/Dockerfile
  init: true
  restart: unless-stopped
  # Longer than --grace-seconds and the hand-back of abandoned jobs together.
  stop_grace_period: 40s
  security_opt: ['no-new-privileges:true']
  cap_drop: [ALL]
  cap_add: [CHOWN, DAC_OVERRIDE, FOWNER, KILL, SETGID, SETUID]
  secrets: [app-key]
  environment:
    ENTROPY_REDIS_URL: redis://redis:6379
    ENTROPY_REDIS_PASSWORD: ${REDIS_PASSWORD:?}
    GITHUB_APP_ID: ${GITHUB_APP_ID:?}
    GITHUB_APP_PRIVATE_KEY_FILE: /run/secrets/app-key
  depends_on:
    redis:
      condition: service_healthy
  healthcheck:
    test: [CMD, node, -e, "fetch('http://127.0.0.1:9464/healthz').then((reply) => process.exit(reply.ok ? 0 : 1))"]

services:
  redis:
    image: redis:7.4
    restart: unless-stopped
    user: redis
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    # The password comes on standard input, to keep it off the command line.
    command:
      [sh, -c, 'echo "requirepass $$REDISCLI_AUTH" | redis-server - --appendonly yes --maxmemory-policy noeviction']
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
    volumes: ['redis:/data']

  registrar:
    <<: *entropy
    command: [schedule, --fleet, /etc/entropy/fleet.yml, --publish, --port, '9464']
    volumes: ['./fleet.yml:/etc/entropy/fleet.yml:ro', 'registrar:/data']

  worker:
    <<: *entropy
    command: [worker, --job-uid, '10001', --port, '9464']
    deploy:
      replicas: 2
      resources:
        limits: { cpus: '2', memory: 6g, pids: 2048 }

secrets:
  app-key:
    file: ./app.pem

volumes:
  redis:
  registrar:
