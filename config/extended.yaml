# All three public data sets, with Herlev and SIPaKMeD tested on each other. SIPaKMeD is a download of 5 GB.
# snakemake --cores 2 --configfile config/extended.yaml
use: [herlev, annocerv, sipakmed]
external:
  - { train: herlev, test: sipakmed }
  - { train: sipakmed, test: herlev }
