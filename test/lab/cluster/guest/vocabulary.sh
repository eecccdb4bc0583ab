# The words that the cluster's scripts and faults are written in.
PKI=/etc/kubernetes/pki
MANIFESTS=/etc/kubernetes/manifests
NETWORK=/etc/cni/net.d/10-pods.conflist
API=api.cluster.example:6443

wait_for() { until "$@" > /dev/null 2>&1; do sleep 0.2; done; }

# logged PATTERN: in this boot's journal. pod_logged PATTERN: in a container's log.
logged() { journalctl --boot --output cat | grep -E "$1" > /dev/null; }
pod_logged() { grep -rqE "$1" /var/log/pods; }

# create_node NAME: a Node that is Ready, with no kubelet behind it.
create_node() {
  jq -n --arg name "$1" '{apiVersion: "v1", kind: "Node", metadata: {name: $name, labels: {"kubernetes.io/hostname": $name}},
    status: {conditions: [{type: "Ready", status: "True"}]}}' | kubectl create -f -
}

node_ready() { kubectl get node node1 -o 'jsonpath={.status.conditions[?(@.type=="Ready")].status}'; }

# create_pod NAME: on node1's pod network. It needs no scheduler.
create_pod() {
  kubectl run "$1" --image=localhost/app:1 --image-pull-policy=Never \
    --overrides='{"spec": {"nodeName": "node1", "terminationGracePeriodSeconds": 0}}'
}

pod_runs() { [ "$(kubectl get pod "$1" -o 'jsonpath={.status.phase}')" = Running ]; }

# other_ca PATH: PATH.crt and PATH.key, as another cluster would have them.
other_ca() {
  openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=kubernetes -days 3650 -keyout "$1.key" -out "$1.crt" 2> /dev/null
}

# redate CERTIFICATE KEY CA DAYS: prints the same certificate, as if issued for a year that many days from now.
redate() {
  local work
  work=$(mktemp -d)
  : > "$work/index"
  printf '%s\n' '[ca]' default_ca=lab '[lab]' "database=$work/index" "new_certs_dir=$work" rand_serial=yes default_md=sha256 \
    copy_extensions=copy policy=any '[any]' commonName=supplied organizationName=optional > "$work/config"
  openssl x509 -x509toreq -copy_extensions copy -in "$1" -signkey "$2" -out "$work/request"
  openssl ca -batch -notext -preserveDN -config "$work/config" -cert "$3.crt" -keyfile "$3.key" -in "$work/request" \
    -startdate "$(date -u -d "$4 days" +%y%m%d%H%M%SZ)" -enddate "$(date -u -d "$(($4 + 365)) days" +%y%m%d%H%M%SZ)"
}

# redate_in_place NAME CA DAYS: NAME and CA are below $PKI, without .crt.
redate_in_place() {
  redate "$PKI/$1.crt" "$PKI/$1.key" "$PKI/$2" "$3" > /run/redated.crt
  cp /run/redated.crt "$PKI/$1.crt"
}

# The API server notices a new certificate by itself.
serves_its_certificate() {
  [ "$(openssl s_client -connect $API < /dev/null | openssl x509)" = "$(openssl x509 -in $PKI/apiserver.crt)" ]
}

# redate_api_server DAYS
redate_api_server() {
  redate_in_place apiserver ca "$1"
  wait_for serves_its_certificate
}
