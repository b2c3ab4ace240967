# Unbuilt: see docs/containers.md for what has been checked.
FROM golang:1.26-bookworm AS build
# The image's Go may be older than go.mod asks for.
ENV CGO_ENABLED=0 GOTOOLCHAIN=auto
WORKDIR /source
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN go build -trimpath -ldflags='-s -w' -o /approxima .

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        ca-certificates chromium-headless-shell curl fonts-liberation fonts-noto-color-emoji tini tzdata \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 10001 approxima \
    && install -d -o approxima -g approxima /data /project
COPY --from=build /approxima /usr/local/bin/approxima

# Chromium keeps its sandbox for any user but root. It needs seccomp.json to make it.
USER 10001
WORKDIR /project
ENV APPROXIMA_DATA=/data APPROXIMA_ADDR=0.0.0.0:8787
VOLUME /data
EXPOSE 8787
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["curl", "-fsS", "--noproxy", "*", "http://127.0.0.1:8787/healthz"]
# The init reaps the processes that Chromium leaves behind.
ENTRYPOINT ["tini", "--", "approxima"]
CMD ["serve"]
