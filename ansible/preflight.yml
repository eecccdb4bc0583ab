# Checks a cluster's nodes, collects their reports and summarises them. See docs/fleet.md.
- name: Check the nodes with kubelet-preflight
  hosts: "{{ kubelet_preflight_hosts | default('kube_control_plane:kube_node') }}"
  become: true
  gather_facts: false
  roles:
    - kubelet_preflight
