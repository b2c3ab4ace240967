# A server, NATS, two workers and an S3 store. Unbuilt: see docs/containers.md.
name: approxima

x-approxima: &approxima
  build: .
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt:
    - no-new-privileges:true
    - seccomp=./seccomp.json
  # Running journeys get 15 minutes to end.
  stop_grace_period: 16m

x-nats: &nats nats://approxima:${NATS_PASSWORD:?see docs/containers.md}@nats:4222

x-s3-key: &s3-key
  AWS_ACCESS_KEY_ID: approxima
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?see docs/containers.md}

services:
  server:
    <<: *approxima
    command: [serve, --workers, "0", --s3, s3://approxima/artifacts]
    environment:
      <<: *s3-key
      AWS_ENDPOINT_URL: http://s3:8333
      APPROXIMA_NATS: *nats
      APPROXIMA_SERVER_TOKEN: ${APPROXIMA_SERVER_TOKEN:?see docs/containers.md}
    ports: ["127.0.0.1:8787:8787"]
    volumes: ["server:/data"]
    depends_on:
      nats: {condition: service_healthy}
      s3: {condition: service_healthy}

  worker:
    <<: *approxima
    command: [worker, --workers, "2"]
    environment:
      APPROXIMA_NATS: *nats
    # A worker listens on no port. The server's list of workers shows its health.
    healthcheck: {disable: true}
    deploy: {replicas: 2}
    depends_on:
      server: {condition: service_healthy}

  nats:
    image: nats:2.10-alpine
    restart: unless-stopped
    command: [--jetstream, --store_dir, /data, --user, approxima, --pass, "${NATS_PASSWORD:?see docs/containers.md}"]
    volumes: ["nats:/data"]
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "4222"]
      interval: 5s

  s3:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    # Only the S3 port asks for a key, so the others stay inside the container.
    command: >-
      server -dir=/data -ip=127.0.0.1 -ip.bind=127.0.0.1 -volume.max=0 -master.volumeSizeLimitMB=256
      -master.telemetry=false -s3 -s3.ip.bind=0.0.0.0 -s3.port.iceberg=0
    environment: *s3-key
    volumes: ["s3:/data"]
    # The check also makes the bucket, the first time.
    healthcheck:
      test:
        - CMD-SHELL
        - >-
          nc -z 127.0.0.1 8333 &&
          { echo s3.bucket.list | weed shell | grep -q approxima || { echo s3.bucket.create -name approxima | weed shell; false; }; }
      interval: 10s
      start_period: 1m

volumes:
  server:
  nats:
  s3:
