# What earlier releases printed and stored, held against today's build.
command_tests += %D%/outputs.sh %D%/stored.sh
EXTRA_DIST += %D%/inputs %D%/outputs.tsv %D%/stored.tsv
