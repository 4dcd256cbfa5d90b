FROM python:3.11-slim

ENV PYTHONUNBUFFERED=1 \
    LIFESERVER_DATA_DIR=/data \
    NUMBA_CACHE_DIR=/data/kernels

# Kernels are compiled for the processor that runs them, so that waits for the first start and is kept in the volume.
RUN --mount=type=bind,target=/source \
    pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && useradd --uid 1000 lifeserver \
    && install --directory --owner lifeserver /data

USER lifeserver
VOLUME /data
EXPOSE 8000
CMD ["lifeserver", "serve", "--host", "0.0.0.0", "--port", "8000"]
