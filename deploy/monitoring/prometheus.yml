# Scrapes a meadowd that runs with --http 127.0.0.1:7338. The alerts expect the job's name.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: meadow
    static_configs:
      - targets: ["127.0.0.1:7338"]
