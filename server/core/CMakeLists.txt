meadow_folder(core base games text ai wire stored_proto admin_proto m)
