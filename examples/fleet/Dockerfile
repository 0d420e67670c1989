# An example that has never been built. From the project's root:
#   docker build -f examples/fleet/Dockerfile -t entropy-gc .
FROM node:22-bookworm-slim AS build
WORKDIR /src
COPY . .
RUN npm ci && npm pack --pack-destination /tmp

FROM node:22-bookworm-slim
# ps enforces the memory limit. Add whatever your repositories' type checks and tests need.
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates git openssh-client procps \
  && rm -rf /var/lib/apt/lists/*
COPY --from=build /tmp/entropy-gc-*.tgz /tmp/
RUN npm install --global --force /tmp/entropy-gc-*.tgz corepack && corepack enable && rm /tmp/entropy-gc-*.tgz
ENV ENTROPY_DATA_DIR=/data
VOLUME /data
# It starts as root, so that --job-uid can run each job as a user who cannot read the App's key.
ENTRYPOINT ["entropy"]
