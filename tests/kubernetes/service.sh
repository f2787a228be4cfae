#!/usr/bin/env bash
# Usage: tests/kubernetes/service.sh FOLDER ADDRESS
# Runs a real Kubernetes control plane until standard input closes, and prints a line once it is
# ready. Run it in a network namespace of its own, since its ports are fixed.
#
# FOLDER gets ca.crt and ca.key, which also sign users' certificates, and a token and a kubeconfig
# each for `admin`, who may do anything, and `user`, who may do nothing.
set -euo pipefail

folder=$(realpath "$1") address=$2
cd "$folder"
umask 077
trap 'kill -KILL $(jobs -p)' EXIT

certify() {
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj "/CN=$1" \
    -keyout "$1.key" -out "$1.crt" "${@:2}" 2>/dev/null
}

add_user() {
  openssl rand -hex 16 >"$1.token"
  echo "$(<"$1.token"),$1,$1,$2" >>tokens.csv
  cat >"$1.kubeconfig" <<END
apiVersion: v1
kind: Config
current-context: test
clusters:
  - name: test
    cluster: {server: "https://$address:6443", certificate-authority: "$folder/ca.crt"}
users:
  - name: $1
    user: {token: "$(<"$1.token")"}
contexts:
  - name: test
    context: {cluster: test, user: $1}
END
}

start() {
  "$@" </dev/null &>"$1.log" &
  started=$!
}

patiently() {
  until kubectl --kubeconfig=admin.kubeconfig --cache-dir=cache "$@" &>/dev/null; do
    ((SECONDS < 300)) && kill -0 "$started" || { tail ./*.log >&2 && exit 1; }
    sleep 1
  done
}

echo "$address:6443" >address
certify ca -addext keyUsage=keyCertSign
certify server -CA ca.crt -CAkey ca.key -addext "subjectAltName=IP:$address" \
  -addext basicConstraints=CA:false
add_user admin system:masters
add_user user users

start etcd --data-dir=etcd --listen-client-urls=http://127.0.0.1:2379 \
  --advertise-client-urls=http://127.0.0.1:2379 --listen-peer-urls=http://127.0.0.1:2380
# No controller looks after nodes, so none would lift a new node's taint.
start kube-apiserver --etcd-servers=http://127.0.0.1:2379 --bind-address="$address" \
  --advertise-address="$address" --endpoint-reconciler-type=none \
  --tls-cert-file=server.crt --tls-private-key-file=server.key --client-ca-file=ca.crt \
  --token-auth-file=tokens.csv --anonymous-auth=false --authorization-mode=RBAC \
  --service-account-issuer=https://kubernetes.default.svc \
  --service-account-key-file=server.crt --service-account-signing-key-file=server.key \
  --kubelet-preferred-address-types=InternalIP --service-cluster-ip-range=10.96.0.0/24 \
  --disable-admission-plugins=TaintNodesByCondition
patiently get --raw /readyz

controllers=(garbage-collector job resourcequota root-ca-certificate-publisher serviceaccount
  ttl-after-finished)
client=(--kubeconfig=admin.kubeconfig --secure-port=0 --leader-elect=false)
start kube-controller-manager "${client[@]}" --root-ca-file=ca.crt \
  --controllers="$(IFS=, && echo "${controllers[*]/%/-controller}")"
start kube-scheduler "${client[@]}"
patiently get --raw /api/v1/namespaces/default/serviceaccounts/default
echo ready
read -r _ || true
