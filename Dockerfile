FROM python:3.12-slim

COPY pyproject.toml constraints.txt README.md LICENSE /src/
COPY src /src/src
RUN pip install --no-cache-dir --constraint /src/constraints.txt '/src[all]' \
    && rm -r /src \
    && useradd --create-home quoth

USER quoth
WORKDIR /home/quoth
# Fetches the encoder into the image, so that a container needs no network to start.
RUN quoth doctor --db /tmp/build.db && rm /tmp/build.db*

EXPOSE 8765
ENTRYPOINT ["quoth"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8765"]
