# For a build with Docker. `make release` makes the same image without it, in hack/image.
# docker buildx build --platform linux/amd64,linux/arm64 --build-arg VERSION=v0.3.0 --tag REGISTRY/flink-guard:0.3.0 --push .
ARG GO_IMAGE=docker.io/library/golang:1.26

# Go cross-compiles, so no stage runs under emulation.
FROM --platform=$BUILDPLATFORM $GO_IMAGE AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -tags kustomize_disable_go_plugin_support \
    -ldflags "-s -w -X github.com/flink-guard/flink-guard/internal/buildinfo.version=$VERSION" \
    -o /out/ ./cmd/...

FROM scratch
LABEL org.opencontainers.image.title=flink-guard \
      org.opencontainers.image.description="Admission webhook, reporter and CLI for the Apache Flink operator's resources"
# For publicly signed certificates: of registries, buckets, an API server or a job behind an ingress.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/ /usr/local/bin/
ENV PATH=/usr/local/bin
USER 65532:65532
EXPOSE 10250 8080 8081
# The chart runs the reporter from this image too, as /usr/local/bin/flink-guard report.
ENTRYPOINT ["/usr/local/bin/webhook"]
