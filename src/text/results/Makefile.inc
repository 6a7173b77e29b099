libcore_la_SOURCES += \
	%D%/catalogue_writer.c %D%/forecast.c %D%/forecast.h %D%/grid.c %D%/grid.h %D%/records.c \
	%D%/records.h %D%/recurrence_writer.c %D%/writer.c
