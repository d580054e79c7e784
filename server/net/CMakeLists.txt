meadow_folder(net runtime wire)
