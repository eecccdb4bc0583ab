# The words that changes are written in.
CONFIG=/var/lib/kubelet/config.yaml
TOML=/etc/containerd/config.toml
ENV_FILE=/etc/default/kubelet
UNIT=/etc/systemd/system/kubelet.service
KUBECONFIG_FILE=/etc/kubernetes/kubelet.conf
CRI='plugins."io.containerd.grpc.v1.cri"'
KUBELET=$(readlink /usr/local/bin/kubelet)
KUBELET_ARGS="--config=$CONFIG \$KUBELET_RUNTIME_ARGS \$KUBELET_EXTRA_ARGS"

lines() { printf '%s\n' "$@"; }
file() { mkdir -p "$(dirname "$1")" && lines "${@:2}" > "$1"; }
script() { file "$@" && chmod +x "$1"; }
crlf() { sed -i 's/$/\r/' "$1"; }
bom() { sed -i '1s/^/\xef\xbb\xbf/' "$1"; }

flags() { file $ENV_FILE "KUBELET_EXTRA_ARGS=$*"; }
config() { lines "$@" >> $CONFIG; }
service() { file "/etc/systemd/system/$1.service.d/20-change.conf" '[Service]' "${@:2}"; }
exec_start() { service kubelet ExecStart= "ExecStart=$1 $KUBELET_ARGS" "${@:2}"; }
endpoint() { sed -i "s|unix:///run/containerd/containerd.sock|$1|" $CONFIG /etc/kubernetes/kubelet.env; }

toml() { lines "$@" >> $TOML; }
toml_top() { sed -i "1a $1" $TOML; }
toml_cri() { sed -i "/sandbox_image/a $1" $TOML; }
move() { mkdir -p "$2" && mv "$1" "$2/"; }
tmpfs() { mkdir -p "$1" && mount -t tmpfs -o "$2" tmpfs "$1"; }

listen() {
  systemd-run --quiet --unit lab-listener socat "$1,reuseaddr,fork" /dev/null
  until ss --no-header --listening --tcp --udp --processes | grep -q socat; do sleep 0.1; done
}

# certificate FILE DAYS: a node's certificate and key in one file, signed by /etc/kubernetes/pki/ca.crt.
certificate() {
  local pki=/etc/kubernetes/pki key=(-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes)
  mkdir -p $pki "$(dirname "$1")"
  [ -e $pki/ca.crt ] || openssl req -x509 "${key[@]}" -subj /CN=kubernetes -days 3650 -keyout $pki/ca.key -out $pki/ca.crt
  openssl req "${key[@]}" -subj /O=system:nodes/CN=system:node:node1 -keyout "$1" |
    openssl x509 -req -CA $pki/ca.crt -CAkey $pki/ca.key -days "$2" > /run/certificate
  cat /run/certificate >> "$1"
}

# kubeconfig FILE USER_LINE...: no API server listens there, which a kubelet and its static pods outlast.
kubeconfig() {
  file "$1" 'apiVersion: v1' 'kind: Config' 'current-context: default' \
    'clusters:' '- name: default' '  cluster:' '    server: https://127.0.0.1:6443' \
    '    certificate-authority: /etc/kubernetes/pki/ca.crt' \
    'contexts:' '- name: default' '  context: {cluster: default, user: node}' \
    'users:' '- name: node' '  user:'
  printf '    %s\n' "${@:2}" >> "$1"
}

# joined [DAYS]: the credentials and flags that `kubeadm join` leaves behind.
joined() {
  local pem=/var/lib/kubelet/pki/kubelet-client-current.pem
  certificate /var/lib/kubelet/pki/kubelet-client-1.pem "${1:-365}"
  ln -s kubelet-client-1.pem $pem
  kubeconfig $KUBECONFIG_FILE "client-certificate: $pem" "client-key: $pem"
  config 'rotateCertificates: true'
  flags --bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf --kubeconfig=$KUBECONFIG_FILE
}

client_ca() { sed -i "s|^authentication:|&\n  x509:\n    clientCAFile: $1|" $CONFIG; }
swap_file() { fallocate --length 16M /swap && chmod 600 /swap && mkswap --quiet /swap && swapon /swap; }
