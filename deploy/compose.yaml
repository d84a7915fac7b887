# docker compose -f deploy/compose.yaml up -d
name: bubkiss
services:
  bubkiss:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: ../.env
    environment:
      BUBKISS_METRICS_PORT: "9310"
    volumes:
      - data:/var/lib/bubkiss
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
volumes:
  data:
