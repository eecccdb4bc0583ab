# For the middle of an install: after the runtime and the kubelet are configured, and before kubeadm runs.
- name: Put the agent on the node
  ansible.builtin.import_tasks: stage.yml

- name: Stop the play if a node would not start
  when: not ansible_check_mode
  any_errors_fatal: true
  block:
    - name: Run the checks
      ansible.builtin.import_tasks: run.yml

    - name: Judge the node
      ansible.builtin.import_tasks: verdict.yml
