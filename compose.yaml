# The service, four workers and PostgreSQL. docs/operating.md says how to use it, and how far it has been checked.
x-quoth: &quoth
  build: .
  restart: unless-stopped
  environment:
    QUOTH_DB: postgresql://quoth@db/quoth
    PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    # Each of these is passed on from the shell or from .env, if it is set there.
    ANTHROPIC_API_KEY:
    OPENAI_API_KEY:
    QUOTH_PROVIDER:
    QUOTH_MODEL:
    QUOTH_BASE_URL:
    QUOTH_API_KEY:
    QUOTH_MODE:
    QUOTH_IDLE_SECONDS:
    QUOTH_STRICT_JSON:
    QUOTH_TIMEOUT:
    QUOTH_RETRIES:
    QUOTH_CONTEXT_TOKENS:
    QUOTH_CONCURRENCY:
    QUOTH_ENCODER:
    QUOTH_ENCODER_URL:
    QUOTH_ENCODER_KEY:
    QUOTH_ENCODER_PREFIX:
    QUOTH_ENCODER_POOLING:
    QUOTH_TIMEZONE:
    QUOTH_REDACT_CONTACTS:
    QUOTH_RETENTION_DAYS:
    QUOTH_UPKEEP_HOURS:
    QUOTH_WORKING_MEMORY_ENABLED:
    QUOTH_MEMORY_URL:
    QUOTH_MEMORY_TOKEN:
    QUOTH_UI_HOSTS:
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
