meadow_folder(base meadow_proto)
