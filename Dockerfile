FROM python:3.14-slim

ENV PYTHONUNBUFFERED=1 DEMEANOR_DATA=/data HF_HOME=/data/models XDG_CACHE_HOME=/data/models
# Add neural for the networks; it brings several GB.
ARG EXTRAS=s3,speech,vision
COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt "/source[$EXTRAS]" \
    && useradd --uid 1000 --create-home demeanor \
    && install -d -o demeanor -m 700 /data

USER demeanor
WORKDIR /home/demeanor
VOLUME /data
EXPOSE 8000
CMD ["demeanor", "serve", "--host", "0.0.0.0"]
