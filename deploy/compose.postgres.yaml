# docker compose --env-file .env -f deploy/compose.postgres.yaml up -d
name: bubkiss

x-bot: &bot
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  env_file: ../.env
  environment:
    BUBKISS_DB: postgresql://bubkiss:${POSTGRES_PASSWORD:?Add it to .env}@postgres/bubkiss
    BUBKISS_SHARD_COUNT: "2"
    BUBKISS_METRICS_PORT: "9310"
  volumes:
    - data:/var/lib/bubkiss
  depends_on:
    postgres:
      condition: service_healthy
  read_only: true
  tmpfs:
    - /tmp
  cap_drop:
    - ALL
  restart: unless-stopped
  stop_grace_period: 30s
  healthcheck:
    test:
      - CMD
      - python
      - -c
      - import urllib.request as r; r.urlopen("http://127.0.0.1:9310/healthz", timeout=3)
    start_period: 60s

services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: bubkiss
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Add it to .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    restart: unless-stopped
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, bubkiss]
      interval: 5s
  first:
    <<: *bot
    command: [run, --shards, "0"]
  second:
    <<: *bot
    command: [run, --shards, "1"]
  # Whichever of this and `first` comes later waits. `second` can have one in the same way.
  standby:
    <<: *bot
    command: [run, --shards, "0"]

volumes:
  data:
  postgres:
