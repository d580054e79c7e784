# Alerts for meadowd. After a change, run: promtool test rules alerts_test.yml
groups:
  - name: meadow
    rules:
      - alert: MeadowDown
        expr: up{job="meadow"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Prometheus cannot reach meadowd.

      - alert: MeadowPaused
        expr: meadow_paused == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Play is paused because nothing can be saved. Check the log and the disk.

      - alert: MeadowNotReady
        expr: meadow_ready == 0 unless meadow_paused == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: meadowd cannot serve everyone. /readyz says why.

      - alert: MeadowRestarting
        expr: changes(process_start_time_seconds{job="meadow"}[15m]) > 2
        labels: {severity: critical}
        annotations:
          summary: meadowd keeps restarting. Check the log.

      - alert: MeadowCommitsSlow
        expr: histogram_quantile(0.99, rate(meadow_commit_duration_seconds_bucket[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Commits are slow. Check the disk.

      - alert: MeadowMovesSlow
        expr: histogram_quantile(0.99, rate(meadow_move_latency_seconds_bucket[5m])) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Players wait for their moves. Compare commit time and loop lag.

      - alert: MeadowLoopLagging
        expr: histogram_quantile(0.99, rate(meadow_loop_lag_seconds_bucket[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The event loop is behind. The server needs more CPU or less load.

      - alert: MeadowCommitBacklog
        expr: meadow_commit_backlog_bytes / meadow_commit_backlog_limit_bytes > 0.5
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Requests come faster than the store takes them.

      - alert: MeadowNearlyFull
        expr: meadow_connections / meadow_connections_limit > 0.9
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Players will soon be refused. Raise limits.connections or the limit on open files.

      - alert: MeadowHttpNearlyFull
        expr: meadow_http_connections / meadow_http_connections_limit > 0.8
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Spectators will soon be refused. Raise http.connections or the limit on open files.

      - alert: MeadowRefusingLoad
        expr: >-
          sum without (code) (rate(meadow_refusals_total{code=~"server_full|server_busy"}[5m])) > 0
          or
          sum without (code) (rate(meadow_http_refusals_total{code=~"server_full|server_busy"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The server is turning people away for lack of room.

      - alert: MeadowDroppingReaders
        expr: >-
          rate(meadow_slow_readers_closed_total[5m])
          + rate(meadow_http_slow_readers_closed_total[5m]) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Many clients are closed for not reading. Check the network.
