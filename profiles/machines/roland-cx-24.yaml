extends: uscutter-mh-721
description: Roland CX-24
