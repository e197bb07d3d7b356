# docker compose -f deploy/compose.yaml up
#
# MODEL_DIR is the absolute path of a folder of numbered versions, such as a run's `export`.
# The server has no authentication, so its ports are open to this machine only.
services:
  movetag:
    image: tensorflow/serving:2.19.1
    entrypoint: tensorflow_model_server
    command:
      - --port=8500
      - --rest_api_port=8501
      - --rest_api_timeout_in_ms=300000
      - --model_config_file=/config/models.config
      - --enable_batching=true
      - --batching_parameters_file=/config/batching.config
    ports:
      - 127.0.0.1:8500:8500
      - 127.0.0.1:8501:8501
    volumes:
      - ${MODEL_DIR:-../movetag/bundled}:/models/movetag:ro
      - ./models.config:/config/models.config:ro
      - ./batching.config:/config/batching.config:ro
    restart: unless-stopped
