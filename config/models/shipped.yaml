# Every text that each built-in model has had: the first 16 digits of its SHA-256, and its twin.
# Checkpoints, sweep folders and snapshots hold these texts. So after editing a model, add a line and remove none.
# If the twin must change too, keep the old one under another name, and give that in the earlier lines.
civil-violence:
  "119e0b9bee5f76ea": null
  "4c445695f0cc6ac9": null
  "306c0d927437420d": null
dissolve:
  "a7992b88e0e9e7d4": dissolve.py
falling-sand:
  "83bba7d076f105bd": null
  "7d358a6020896393": null
forest-fire:
  "23a3f3b5b2d07c2e": forest-fire.py
  "0f32963e17ae99f8": forest-fire.py
gray-scott:
  "52f52c3e4749fc37": gray-scott.py
  "b88b2f50c88857fc": gray-scott.py
ink-in-water:
  "3a85ff16e43b0621": null
ising:
  "d8b05a4d1f25765e": null
  "53eb837b8ca4ea7b": null
lenia:
  "df6608292abea09d": null
  "eb6bcf47ebe6d37e": lenia.py
lenia-colours:
  "62d8246b7692b11a": lenia-colours.py
life-cells:
  "2d757b7ec6e7171f": life-cells.py
  "7d831d6465894473": life-cells.py
ripple-tank:
  "637494349c998c9b": null
schelling:
  "713e5be76fa79ead": schelling.py
  "40213175ec2b5d1f": schelling.py
slime-mould:
  "998c71890f98f00d": null
wind-tunnel:
  "57d1482670199799": null
