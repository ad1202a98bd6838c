version: v2
lint:
  use:
    - STANDARD
  except:
    # The folder is named for the Python package that the stubs are imported from.
    - PACKAGE_DIRECTORY_MATCH
