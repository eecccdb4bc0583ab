apiVersion: v1
kind: Pod
metadata:
  name: app
spec:
  hostNetwork: true
  terminationGracePeriodSeconds: 1
  containers:
    - name: app
      image: localhost/app:1
      imagePullPolicy: Never
      command: [sh, -c, "echo start >> /out/starts; trap exit TERM; sleep 999999 & wait"]
      volumeMounts:
        - name: out
          mountPath: /out
  volumes:
    - name: out
      hostPath:
        path: /run/lab
        type: DirectoryOrCreate
