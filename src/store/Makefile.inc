libcore_la_SOURCES += \
	%D%/checkpoint.c %D%/journal.c %D%/layout.c %D%/old_faults.c %D%/record.c %D%/shard.c \
	%D%/shard_file.c %D%/storage.c %D%/store.h %D%/task_key.c
