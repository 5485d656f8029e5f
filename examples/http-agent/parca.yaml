# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

object_storage:
  bucket:
    type: FILESYSTEM
    config:
      directory: ./parca-data

scrape_configs:
  - job_name: leaky-service
    scrape_interval: 15s
    static_configs:
      - targets: ["127.0.0.1:6060"]
    # With the agent's tokenfile=, add: authorization: {credentials_file: /run/secrets/heapsampler}
    profiling_config:
      # memory is on by default. The agent serves none of the others.
      pprof_config:
        process_cpu: {enabled: false}
        goroutine: {enabled: false}
        block: {enabled: false}
        mutex: {enabled: false}
