# As much RED as the default has on average, 177, but placed singly. With no blocks it has no legitimacy. It clumps
# and kills 85 WHITE, but is gone at step 62: about half falls to sieges, and half decays.
# (With other seeds, seven sometimes meet by chance and rebuild themselves into a block.)
version: 1
model: revolution
description: Scattered power is soon gone.
size: 128x128
seed: 1
start: random
parameters:
  cluster_density: 0
cells:
  - at: [0, 0]
    rle: |
      61bo31bo2$67bo$74bo$110bo2$6bo25bo12bo14bo4$49bo7bo17bo$106bo2bo$
      17bo20bo$57bo$7bo$81bo44bo$50bo12bo2$4bo64bo$98bo$66bo15bo$25bo38b
      o24bo2$55bo$93bo$o25bo18bo8bo$101bo2$90bo25bo$52bo70bo$93bo2$3bo
      96bo20bo2$49bo49bo3$34bo66bo12b2o3$32bo$43bo40bo$42bo51bo$7bo35bo
      $46bo$46bo4bo$75bo$59bo$120bo4$59bo$108bo15bo2$27bo4bo$30bo45bo$92b
      o$13bo5bo42bo28bo26bo$26bo19bo4bo63bo$5bo43bo2$27bo85bo$23bo25b
      o$34bo$102bo$28bo29bo32bo$5bo$8bo3$29bo63bo21bo2$35bo41bo$58bo2$45b
      o$34bo70bo$65bo3$18bo$79bo$57bo$20bo2bo80bo$116bo2$30bo13bo2$7b
      o76bo21bo18bo$9bo$7bo76bo31bo$77bo36bo$18bo$76bo38bo$9bo104bo$42b
      o33b2o$bo$96bo$2bo19bo51bo$72bo8bo3$8bo91bo25bo$78bo$3bo117bo$51b
      o$96bo$103bo$21bo25bo$11bo78bo6bo$45bo2$16bo$103bo22bo$90bo$75bo$
      117bo$61bobo8bo$15bo$17bo44bo$83bo14bo$124bo2$34bo67bo$58bo7bo$26b
      o38bo10bo$13bo21bo!
