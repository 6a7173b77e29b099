# What release 1.0.0 promised, held against today's build.
command_tests += %D%/outputs.sh
EXTRA_DIST += %D%/inputs %D%/outputs.tsv
