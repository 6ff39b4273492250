# The service, four workers and PostgreSQL. docs/operating.md says how to use it, and how far it has been checked.
x-quoth: &quoth
  build: .
  restart: unless-stopped
  environment:
    QUOTH_DB: postgresql://quoth@db/quoth
    PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
  depends_on:
    db:
      condition: service_healthy

services:
  db:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    environment:
      POSTGRES_USER: quoth
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    volumes:
      - data:/var/lib/postgresql
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username quoth
      interval: 2s
      retries: 30

  api:
    <<: *quoth
    ports:
      - 127.0.0.1:8765:8765

  worker:
    <<: *quoth
    command: ["work", "--watch"]
    stop_grace_period: 2m
    deploy:
      replicas: 4

volumes:
  data:
