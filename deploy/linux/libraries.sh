# shellcheck shell=bash
# Gives binaries copies of this system's libraries. A copy has a name of its own, such as libz-worldgen.so, because a
# process loads only one library of each name, and the engine or a graphics driver may need another version.

# Every Linux has these, and a process can have only its own.
system_libraries='^(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+))\.so'
declare -A copies # the name of each copy, by that of its original

# add_notice FOLDER LIBRARY
add_notice() {
  local package
  package=$(dpkg-query --search "/*lib/*-linux-gnu/$(basename "$2")" | sed -n '1 s/: .*//p')
  install -D -m 644 "/usr/share/doc/${package%:*}/copyright" "$1/${package%:*}/copyright"
  dpkg-query --show -f 'https://snapshot.debian.org/package/${source:Package}/${source:Version}/\n' "$package" \
    >"$1/${package%:*}/source"
}

# copy_libraries FOLDER BINARY...: all that they load and that has no copy yet, with its notice.
copy_libraries() {
  local loaded name path
  loaded=$(ldd "${@:2}" | awk '$2 == "=>" { print $1, $3 }')
  while read -r name path; do
    [[ ! $name =~ $system_libraries && -z ${copies[$name]:-} ]] || continue
    copies[$name]=${name%%.so*}-worldgen.so
    install -D -m 644 "$path" "$1/${copies[$name]}"
    patchelf --set-soname "${copies[$name]}" "$1/${copies[$name]}"
    add_notice "$1/licenses" "$path"
  done <<<"$loaded"
  cp -rL /usr/share/common-licenses "$1/licenses" # Debian's notices refer to these texts
}

# use_copies SEARCH_PATH BINARY...
use_copies() {
  local binary name
  for binary in "${@:2}"; do
    for name in $(patchelf --print-needed "$binary"); do
      [[ $name =~ $system_libraries ]] || patchelf --replace-needed "$name" "${copies[$name]}" "$binary"
    done
    patchelf --set-rpath "$1" "$binary"
  done
}
