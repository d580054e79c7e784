"""The real nginx, with deploy/nginx.conf and a certificate in fullchain.pem."""
import shutil
import subprocess

from support.engines import accepts, free_port
from support.harness import ROOT, wait_until


def start_nginx(world, folder, upstream_port):
    port = free_port()
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=meadow", "-addext",
                    "subjectAltName=IP:127.0.0.1", "-keyout", folder / "privkey.pem",
                    "-out", folder / "fullchain.pem"], check=True, capture_output=True)
    example = (ROOT / "deploy" / "nginx.conf").read_text()
    example = example.replace("listen 443", f"listen 127.0.0.1:{port}")
    example = example.replace(":7338", f":{upstream_port}").replace("/etc/ssl/meadow", str(folder))
    scratch = "".join(f"{kind}_temp_path {folder}/{kind};\n"
                      for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}\n"
        f"http {{ access_log off;\n{scratch}{example}}}\n")
    nginx = shutil.which("nginx") or "/usr/sbin/nginx"
    proxy = world.spawn([nginx, "-e", "stderr", "-p", folder, "-c", folder / "nginx.conf"])
    wait_until(lambda: proxy.process.poll() or accepts(port), "nginx to start")
    assert proxy.process.poll() is None, proxy.stderr()
    return f"https://127.0.0.1:{port}"
