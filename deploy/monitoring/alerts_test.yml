# Each alert fires for the instance "sick", and not for "well", which stays just short of it.
rule_files:
  - alerts.yml
evaluation_interval: 1m

tests:
  - interval: 1m
    input_series:
      - series: up{job="meadow", instance="sick"}
        values: 0x40
      - series: up{job="meadow", instance="well"}
        values: 1 0 1x38
    alert_rule_test:
      - {alertname: MeadowDown, eval_time: 0m, exp_alerts: []}
      - alertname: MeadowDown
        eval_time: 1m
        exp_alerts:
          - exp_labels: {job: meadow, instance: sick, severity: critical}
            exp_annotations:
              summary: Prometheus cannot reach meadowd.

  - interval: 1m
    input_series:
      - series: meadow_paused{job="meadow", instance="sick"}
        values: 1x40
      - series: meadow_paused{job="meadow", instance="well"}
        values: 0 1 0x38
    alert_rule_test:
      - {alertname: MeadowPaused, eval_time: 0m, exp_alerts: []}
      - alertname: MeadowPaused
        eval_time: 1m
        exp_alerts:
          - exp_labels: {job: meadow, instance: sick, severity: critical}
            exp_annotations:
              summary: Play is paused because nothing can be saved. Check the log and the disk.

  - interval: 1m
    input_series:
      - series: meadow_ready{job="meadow", instance="sick"}
        values: 0x40
      - series: meadow_ready{job="meadow", instance="well"}
        values: 1 0 1x38
    alert_rule_test:
      - {alertname: MeadowNotReady, eval_time: 0m, exp_alerts: []}
      - alertname: MeadowNotReady
        eval_time: 1m
        exp_alerts:
          - exp_labels: {job: meadow, instance: sick, severity: critical}
            exp_annotations:
              summary: meadowd cannot serve everyone. /readyz says why.

  - interval: 1m
    input_series:
      - series: process_start_time_seconds{job="meadow", instance="sick"}
        values: 0+60x40
      - series: process_start_time_seconds{job="meadow", instance="well"}
        values: 0x10 600x30
    alert_rule_test:
      - {alertname: MeadowRestarting, eval_time: 0m, exp_alerts: []}
      - alertname: MeadowRestarting
        eval_time: 20m
        exp_alerts:
          - exp_labels: {job: meadow, instance: sick, severity: critical}
            exp_annotations:
              summary: meadowd keeps restarting. Check the log.

  - interval: 1m
    input_series:
      - series: meadow_commit_duration_seconds_bucket{job="meadow", instance="sick", le="0.01"}
        values: 0+0x40
      - series: meadow_commit_duration_seconds_bucket{job="meadow", instance="sick", le="1"}
        values: 0+100x40
      - series: meadow_commit_duration_seconds_bucket{job="meadow", instance="sick", le="+Inf"}
        values: 0+100x40
      - series: meadow_commit_duration_seconds_bucket{job="meadow", instance="well", le="0.01"}
        values: 0+100x40
      - series: meadow_commit_duration_seconds_bucket{job="meadow", instance="well", le="1"}
        values: 0+100x40
      - series: meadow_commit_duration_seconds_bucket{job="meadow", instance="well", le="+Inf"}
        values: 0+100x40
    alert_rule_test:
      - {alertname: MeadowCommitsSlow, eval_time: 0m, exp_alerts: []}
      - alertname: MeadowCommitsSlow
        eval_time: 20m
        exp_alerts:
          - exp_labels: {job: meadow, instance: sick, severity: warning}
            exp_annotations:
              summary: Commits are slow. Check the disk.

  - interval: 1m
    input_series:
      - series: meadow_move_latency_seconds_bucket{job="meadow", instance="sick", le="0.01"}
        values: 0+0x40
      - series: meadow_move_latency_seconds_bucket{job="meadow", instance="sick", le="1"}
        values: 0+100x40
      - series: meadow_move_latency_seconds_bucket{job="meadow", instance="sick", le="+Inf"}
        values: 0+100x40
      - series: meadow_move_latency_seconds_bucket{job="meadow", instance="well", le="0.01"}
        values: 0+100x40
      - series: meadow_move_latency_seconds_bucket{job="meadow", instance="well", le="1"}
        values: 0+100x40
      - series: meadow_move_latency_seconds_bucket{job="meadow", instance="well", le="+Inf"}
        values: 0+100x40
    alert_rule_test:
      - {alertname: MeadowMovesSlow, eval_time: 0m, exp_alerts: []}
      - alertname: MeadowMovesSlow
        eval_time: 20m
        exp_alerts:
          - exp_labels: {job: meadow, instance: sick, severity: warning}
            exp_annotations:
              summary: Players wait for their moves. Compare commit time and loop lag.

  - interval: 1m
    input_series:
      - series: meadow_loop_lag_seconds_bucket{job="meadow", instance="sick", le="0.01"}
        values: 0+0x40
      - series: meadow_loop_lag_seconds_bucket{job="meadow", instance="sick", le="1"}
        values: 0+100x40
      - series: meadow_loop_lag_seconds_bucket{job="meadow", instance="sick", le="+Inf"}
        values: 0+100x40
      - series: meadow_loop_lag_seconds_bucket{job="meadow", instance="well", le="0.01"}
        values: 0+100x40
      - series: meadow_loop_lag_seconds_bucket{job="meadow", instance="well", le="1"}
        values: 0+100x40
      - series: meadow_loop_lag_seconds_bucket{job="meadow", instance="well", le="+Inf"}
        values: 0+100x40
    alert_rule_test:
      - {alertname: MeadowLoopLagging, eval_time: 0m, exp_alerts: []}
      - alertname: MeadowLoopLagging
        eval_time: 20m
        exp_alerts:
          - exp_labels: {job: meadow, instance: sick, severity: warning}
            exp_annotations:
              summary: The event loop is behind. The server needs more CPU or less load.

  - interval: 1m
    input_series:
      - series: meadow_commit_backlog_bytes{job="meadow", instance="sick"}
        values: 60x40
      - series: meadow_commit_backlog_limit_bytes{job="meadow", instance="sick"}
        values: 100x40
      - series: meadow_commit_backlog_bytes{job="meadow", instance="well"}
        values: 40x40
      - series: meadow_commit_backlog_limit_bytes{job="meadow", instance="well"}
        values: 100x40
    alert_rule_test:
      - {alertname: MeadowCommitBacklog, eval_time: 0m, exp_alerts: []}
      - alertname: MeadowCommitBacklog
        eval_time: 20m
        exp_alerts:
          - exp_labels: {job: meadow, instance: sick, severity: warning}
            exp_annotations:
              summary: Requests come faster than the store takes them.

  - interval: 1m
    input_series:
      - series: meadow_connections{job="meadow", instance="sick"}
        values: 95x40
      - series: meadow_connections_limit{job="meadow", instance="sick"}
        values: 100x40
      - series: meadow_connections{job="meadow", instance="well"}
        values: 85x40
      - series: meadow_connections_limit{job="meadow", instance="well"}
        values: 100x40
    alert_rule_test:
      - {alertname: MeadowNearlyFull, eval_time: 0m, exp_alerts: []}
      - alertname: MeadowNearlyFull
        eval_time: 20m
        exp_alerts:
          - exp_labels: {job: meadow, instance: sick, severity: warning}
            exp_annotations:
              summary: Players will soon be refused. Raise limits.connections or the limit on open files.

  - interval: 1m
    input_series:
      - series: meadow_http_connections{job="meadow", instance="sick"}
        values: 85x40
      - series: meadow_http_connections_limit{job="meadow", instance="sick"}
        values: 100x40
      - series: meadow_http_connections{job="meadow", instance="well"}
        values: 75x40
      - series: meadow_http_connections_limit{job="meadow", instance="well"}
        values: 100x40
    alert_rule_test:
      - {alertname: MeadowHttpNearlyFull, eval_time: 0m, exp_alerts: []}
      - alertname: MeadowHttpNearlyFull
        eval_time: 20m
        exp_alerts:
          - exp_labels: {job: meadow, instance: sick, severity: warning}
            exp_annotations:
              summary: Spectators will soon be refused. Raise http.connections or the limit on open files.

  - interval: 1m
    input_series:
      - series: meadow_refusals_total{job="meadow", instance="sick", code="server_full"}
        values: 0+5x40
      - series: meadow_refusals_total{job="meadow", instance="well", code="occupied"}
        values: 0+500x40
      - series: meadow_refusals_total{job="meadow", instance="well", code="server_full"}
        values: 7x40
      - series: meadow_http_refusals_total{job="meadow", instance="crowded", code="server_full"}
        values: 0+5x40
      - series: meadow_http_refusals_total{job="meadow", instance="well", code="rate_limited"}
        values: 0+5x40
    alert_rule_test:
      - {alertname: MeadowRefusingLoad, eval_time: 0m, exp_alerts: []}
      - alertname: MeadowRefusingLoad
        eval_time: 20m
        exp_alerts:
          - exp_labels: {job: meadow, instance: sick, severity: warning}
            exp_annotations:
              summary: The server is turning people away for lack of room.
          - exp_labels: {job: meadow, instance: crowded, severity: warning}
            exp_annotations:
              summary: The server is turning people away for lack of room.

  - interval: 1m
    input_series:
      - series: meadow_slow_readers_closed_total{job="meadow", instance="sick"}
        values: 0+40x40
      - series: meadow_http_slow_readers_closed_total{job="meadow", instance="sick"}
        values: 0+40x40
      - series: meadow_slow_readers_closed_total{job="meadow", instance="well"}
        values: 0+20x40
      - series: meadow_http_slow_readers_closed_total{job="meadow", instance="well"}
        values: 0+20x40
    alert_rule_test:
      - {alertname: MeadowDroppingReaders, eval_time: 0m, exp_alerts: []}
      - alertname: MeadowDroppingReaders
        eval_time: 20m
        exp_alerts:
          - exp_labels: {job: meadow, instance: sick, severity: warning}
            exp_annotations:
              summary: Many clients are closed for not reading. Check the network.
