# Build from the top of the repository: docker build -f deploy/Dockerfile -t bubkiss .
FROM python:3.13-slim AS build
WORKDIR /src
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY bot bot
COPY engine engine
COPY data data
RUN python -m venv /opt/bubkiss && /opt/bubkiss/bin/pip install --no-cache-dir -c constraints.txt ".[postgres]"

FROM python:3.13-slim
RUN useradd --uid 10001 --no-create-home bubkiss && install -d -o bubkiss -m 700 /var/lib/bubkiss
COPY --from=build /opt/bubkiss /opt/bubkiss
ENV PATH=/opt/bubkiss/bin:$PATH BUBKISS_DB=/var/lib/bubkiss/bubkiss.db XDG_DATA_HOME=/var/lib
USER 10001
WORKDIR /var/lib/bubkiss
VOLUME /var/lib/bubkiss
ENTRYPOINT ["bubkiss"]
CMD ["run"]
