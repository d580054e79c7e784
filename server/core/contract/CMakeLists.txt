meadow_folder(core_contract rules text fanout admin_proto stored_proto m fair)
