pythonpackagedir = $(pythondir)/tilecount
dist_pythonpackage_DATA = %D%/tilecount/__init__.py %D%/tilecount/_counts.py %D%/tilecount/_library.py \
	%D%/tilecount/_request.py %D%/tilecount/_shapes.py %D%/tilecount/_terms.py %D%/tilecount/_tilings.py \
	%D%/tilecount/_worker.py %D%/tilecount/py.typed

command_tests += tests/python/package.sh
EXTRA_DIST += MANIFEST.in pyproject.toml setup.py tests/python/package_test.py tests/python/pip.sh
