# Reports are this run's output, and carry its time, so writing them counts as no change.
- name: On the control machine
  delegate_to: localhost
  become: false
  vars:
    ansible_become: false
  block:
    - name: Make the reports' folder
      ansible.builtin.file:
        path: "{{ kubelet_preflight_reports_dir }}"
        state: directory
      run_once: true
      changed_when: false

    - name: Keep the node's report
      ansible.builtin.copy:
        content: "{{ kubelet_preflight_run.stdout }}\n"
        dest: "{{ kubelet_preflight_reports_dir }}/{{ inventory_hostname }}.json"
        mode: "0600"
      changed_when: false

    # By name, so that a report left by an earlier run does not count.
    - name: Summarise the reports
      ansible.builtin.command:
        argv: >-
          {{ [kubelet_preflight_binary, 'summary']
             + ([kubelet_preflight_reports_dir ~ '/'] | product(ansible_play_batch, ['.json']) | map('join') | list) }}
      register: kubelet_preflight_summary
      run_once: true
      changed_when: false
      failed_when: kubelet_preflight_summary.rc not in [0, 1]

    - name: Show the summary
      ansible.builtin.debug:
        msg: "{{ kubelet_preflight_summary.stdout_lines }}"
      run_once: true
