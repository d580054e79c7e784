meadow_folder(core_contract base games text ai fanout admin_proto m)
