# See docs/deployment.md. There is no default password: put POSTGRES_PASSWORD in .env first.
name: lifeserver

x-lifeserver: &lifeserver
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 15s
  env_file: # any other setting
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgres://lifeserver:${POSTGRES_PASSWORD:?put one in .env, of letters and digits}@postgres:5432/lifeserver
    REDIS_URL: redis://redis:6379/0
    LIFESERVER_PUBLIC_URL: ${LIFESERVER_PUBLIC_URL:-}
    # A proxy on the host arrives from Docker's gateway. The port is published on loopback, so nobody else does.
    LIFESERVER_TRUSTED_PROXIES: ${LIFESERVER_TRUSTED_PROXIES:-172.16.0.0/12,192.168.0.0/16}
  volumes:
    - data:/data # the generated secret key and the compiled kernels
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

x-patience: &patience
  interval: 10s
  timeout: 5s
  start_period: 5m # the first start compiles the engine

services:
  web:
    <<: *lifeserver
    command: lifeserver serve --host 0.0.0.0 --port 8000 --processes ${LIFESERVER_PROCESSES:-1} --metrics 0.0.0.0:9100
    ulimits:
      nofile: 65536 # every viewer is an open file, and the server lets in no more than it can hold
    ports:
      - 127.0.0.1:${LIFESERVER_PORT:-8000}:8000
    healthcheck:
      <<: *patience
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen("http://127.0.0.1:8000/readyz")

  worker:
    <<: *lifeserver
    command: lifeserver worker --metrics 0.0.0.0:9101
    healthcheck:
      <<: *patience
      test:
        - CMD
        - python
        - -c
        - import os, redis, socket; assert redis.from_url(os.environ["REDIS_URL"]).get(f"lifeserver:worker:{socket.gethostname()}")

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    command: redis-server --port 6379 --save "" # it only carries messages
    healthcheck:
      interval: 5s
      test: [CMD, redis-cli, -p, "6379", ping]

  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: lifeserver
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put one in .env, of letters and digits}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      interval: 5s
      # Over TCP, since the server that runs during the first set-up listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, lifeserver]

volumes:
  data:
  postgres:
