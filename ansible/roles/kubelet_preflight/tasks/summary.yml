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
    # Ansible has dropped the hosts that it could not reach, or on which a task failed, and kept their last results.
    - name: Summarise the reports
      vars:
        kubelet_preflight_steps: [machine, directory, copied, configured, run, installed]
        kubelet_preflight_unchecked: >-
          {%- set arguments = [] -%}
          {%- for host in ansible_play_hosts_all if host not in ansible_play_hosts -%}
          {%- set reasons = [] -%}
          {%- for step in kubelet_preflight_steps -%}
          {%- set result = hostvars[host]['kubelet_preflight_' ~ step] | default({}) -%}
          {%- if result.unreachable | default(false) -%}
          {%- set _ = reasons.append('unreachable: ' ~ result.msg | default('')) -%}
          {%- elif result.failed | default(false) -%}
          {%- set said = result.stderr | default('') or result.module_stderr | default('') or result.msg | default('') -%}
          {%- set _ = reasons.append('its run failed: ' ~ said) -%}
          {%- endif -%}
          {%- endfor -%}
          {%- set _ = arguments.append('--unchecked=' ~ host ~ '=' ~ (reasons | first | default('an earlier task failed on it'))[:1000]) -%}
          {%- endfor -%}
          {{ arguments }}
      ansible.builtin.command:
        argv: >-
          {{ [kubelet_preflight_binary, 'summary'] + kubelet_preflight_unchecked
             + ([kubelet_preflight_reports_dir ~ '/'] | product(ansible_play_batch, ['.json']) | map('join') | list) }}
      register: kubelet_preflight_summary
      run_once: true
      changed_when: false
      failed_when: kubelet_preflight_summary.rc not in [0, 1, 2] or not kubelet_preflight_summary.stdout

    - name: Show the summary
      ansible.builtin.debug:
        msg: "{{ kubelet_preflight_summary.stdout_lines }}"
      run_once: true
