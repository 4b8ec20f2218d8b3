# The player's ally. It starts no attack of its own, but it comes when it is needed.
id: friend
name: Friend
extends: normal
waves: false
allies:
  defend: true
  join: true
