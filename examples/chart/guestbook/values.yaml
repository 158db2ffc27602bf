image:
  repository: example.com/guestbook
  tag: "1"
