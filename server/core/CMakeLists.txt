add_subdirectory(contract)
meadow_folder(core core_contract wire stored_proto)
