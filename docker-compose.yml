# Set DEMEANOR_URL and POSTGRES_PASSWORD in a file called .env; see docs/deployment.md.
name: demeanor

x-app: &app
  build: .
  restart: unless-stopped
  init: true
  env_file: .env
  environment:
    DEMEANOR_URL: ${DEMEANOR_URL:?such as https://lab.example.org}
    DEMEANOR_PROXY_SENDS_MEDIA: "true"
    DATABASE_URL: postgres://demeanor:${POSTGRES_PASSWORD:?such as the output of openssl rand -hex 24}@postgres/demeanor
    REDIS_URL: redis://redis:6379/0
  volumes:
    - data:/data
  depends_on:
    migrate: {condition: service_completed_successfully}

x-alive: &alive
  test: ["CMD-SHELL", "find /tmp/alive -mmin -1 | grep -q ."]
  start_period: 1m

services:
  proxy:
    build: {context: deploy, dockerfile: proxy.Dockerfile}
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      DEMEANOR_URL: ${DEMEANOR_URL}
      MEDIA_FOLDER: /site/files
      BUCKET_ENDPOINT: ${DEMEANOR_S3_ENDPOINT:-localhost}
    volumes:
      - certificates:/certificates
      - data:/site:ro
    depends_on:
      web: {condition: service_healthy}
    healthcheck:
      test: ["CMD", "wget", "-q", "-O", "/dev/null", "http://127.0.0.1:2020"]

  web:
    <<: *app
    command: demeanor serve --web-only --host 0.0.0.0 --port 8000
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/ready/')"]
      interval: 10s

  general-worker:
    <<: *app
    command: demeanor worker general --alive /tmp/alive
    cpu_shares: 256  # people at their screens come first, and `nice` ends at a container's edge
    healthcheck: *alive

  media-worker:
    <<: *app
    command: demeanor worker media --alive /tmp/alive
    cpu_shares: 256
    healthcheck: *alive

  errands-worker:
    <<: *app
    command: demeanor worker errands --alive /tmp/alive
    healthcheck: *alive

  scheduler:
    <<: *app
    command: demeanor scheduler --alive /tmp/alive
    healthcheck: *alive

  migrate:
    <<: *app
    command: demeanor upgrade
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}

  postgres:
    image: postgres:15
    user: postgres
    restart: unless-stopped
    command: postgres -c max_connections=200
    environment:
      POSTGRES_USER: demeanor
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "demeanor"]
      interval: 5s

  # It holds nothing that matters: a message only wakes a worker.
  redis:
    image: redis:7
    user: redis
    restart: unless-stopped
    command: redis-server --save ""
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 5s

volumes:
  certificates:
  data:
  database:
