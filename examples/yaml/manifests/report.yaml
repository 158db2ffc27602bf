apiVersion: batch/v1
kind: CronJob
metadata:
  name: report
  namespace: ${namespace}
spec:
  schedule: "0 6 * * 1" # Mondays at six
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: report
              image: busybox:1.37
              command: [sh, -c, 'echo "Reporting to $RECIPIENT"']
              envFrom:
                - configMapRef:
                    name: report
