# Writes FILES to OUTPUT as the table that http_assets.h declares.
set(type.html "text/html; charset=utf-8")
set(type.css "text/css; charset=utf-8")
set(type.js "text/javascript; charset=utf-8")
set(type.svg "image/svg+xml")

set(source "#include \"http_assets.h\"\n\nconst struct asset http_assets[] = {\n")
foreach(path IN LISTS FILES)
  get_filename_component(name ${path} NAME)
  get_filename_component(extension ${path} LAST_EXT)
  file(SIZE ${path} size)
  file(READ ${path} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND source
         "{\"${name}\", \"${type${extension}}\", ${size}, (const unsigned char[]){${bytes}}},\n")
endforeach()
file(WRITE ${OUTPUT} "${source}{0}};\n")
