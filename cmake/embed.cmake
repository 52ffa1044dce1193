# Writes the FILES to OUTPUT as the TABLE that HEADER declares: a name and a text for each.
set(rows "")
foreach(path ${FILES})
  cmake_path(GET path STEM name)
  file(READ ${path} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" text "${bytes}")
  string(APPEND rows "  {\"${name}\", \"${text}\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"${HEADER}\"\nconst ${TABLE}[] = {\n${rows}  {0}};\n")
