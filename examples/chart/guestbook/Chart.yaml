apiVersion: v2
name: guestbook
description: A web application with a generated password and a database migration.
version: 1.0.0
