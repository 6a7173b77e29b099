libcore_la_SOURCES += %D%/old_faults.c %D%/old_faults.h %D%/old_residues.c %D%/task_key.c %D%/task_key.h
libcore_la_SOURCES += \
	%D%/checkpoint.c %D%/checkpoint.h %D%/journal.c %D%/journal.h %D%/layout.c %D%/layout.h \
	%D%/record.c %D%/record.h %D%/shard.c %D%/shard.h %D%/shard_file.c %D%/shard_file.h
